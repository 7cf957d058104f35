/** One welcome mail for each customer. */
@NullMarked
package io.actionoutbox.shop.signup;

import org.jspecify.annotations.NullMarked;
