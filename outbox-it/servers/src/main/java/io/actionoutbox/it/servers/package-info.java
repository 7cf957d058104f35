/** Starts real application servers and databases on loopback, for the tests and the demo. */
@NullMarked
package io.actionoutbox.it.servers;

import org.jspecify.annotations.NullMarked;
