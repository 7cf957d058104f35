/** What only the demo page needs. There is nothing to copy here. */
@NullMarked
package io.actionoutbox.shop.page;

import org.jspecify.annotations.NullMarked;
