/** One welcome mail for each address. */
@NullMarked
package io.actionoutbox.shop.signup;

import org.jspecify.annotations.NullMarked;
