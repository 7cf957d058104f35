/** One webhook per tenant: partners hear of new listings, each at its own address. */
@NullMarked
package io.actionoutbox.shop.partners;

import org.jspecify.annotations.NullMarked;
