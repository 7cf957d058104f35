/** The outbox on a memory store, for unit tests. */
@NullMarked
package io.actionoutbox.memory;

import org.jspecify.annotations.NullMarked;
