/** Runs the example shop, with stand-ins for the world outside it. */
@NullMarked
package io.actionoutbox.demo;

import org.jspecify.annotations.NullMarked;
