/**
 * The operators' REST resource and console, under {@code <context>/outbox/}. What is public here is
 * so for the server to call it; applications use {@link io.actionoutbox.OutboxAdmin}.
 */
@NullMarked
package io.actionoutbox.cdi.admin;

import org.jspecify.annotations.NullMarked;
