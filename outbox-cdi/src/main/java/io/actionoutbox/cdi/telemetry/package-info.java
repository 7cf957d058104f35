/**
 * Metrics, spans, the health check and dead-letter events. Applications use nothing from this
 * package.
 *
 * <p>Only {@code Spans}, {@code Meters} and {@code OutboxHealthCheck} name an optional API, and
 * each is loaded only where that API is present.
 */
@NullMarked
package io.actionoutbox.cdi.telemetry;

import org.jspecify.annotations.NullMarked;
