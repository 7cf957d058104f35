/**
 * What an application uses: declare an {@link ActionSink}, record actions through {@link Outbox},
 * and deliver them with an {@link ActionHandler}.
 */
@NullMarked
package io.actionoutbox;

import org.jspecify.annotations.NullMarked;
