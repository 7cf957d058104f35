/** A webhook that is retried, and keeps the orders of each product in sequence. */
@NullMarked
package io.actionoutbox.shop.orders;

import org.jspecify.annotations.NullMarked;
