/** Ready-made handlers: {@link WebhookHandler} and {@link MailHandler}. */
@NullMarked
package io.actionoutbox.handlers;

import org.jspecify.annotations.NullMarked;
