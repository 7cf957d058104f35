/** A recompute that a burst of edits triggers once. */
@NullMarked
package io.actionoutbox.shop.catalog;

import org.jspecify.annotations.NullMarked;
