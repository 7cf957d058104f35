/**
 * The delivery rules, free of any container or database. Not for applications: it may change in any
 * release.
 */
@NullMarked
package io.actionoutbox.engine;

import org.jspecify.annotations.NullMarked;
