/** A small shop with three kinds of action, one in each of signup, orders and catalog. */
@NullMarked
package io.actionoutbox.shop;

import org.jspecify.annotations.NullMarked;
