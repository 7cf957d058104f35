/** The questions and answers of {@link io.actionoutbox.OutboxAdmin}. */
@NullMarked
package io.actionoutbox.ops;

import org.jspecify.annotations.NullMarked;
