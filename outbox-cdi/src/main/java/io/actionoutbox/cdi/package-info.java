/**
 * Runs the outbox in a Jakarta EE server. Applications use nothing from this package: they inject
 * {@link io.actionoutbox.Outbox} and {@link io.actionoutbox.OutboxAdmin}.
 */
@NullMarked
package io.actionoutbox.cdi;

import org.jspecify.annotations.NullMarked;
