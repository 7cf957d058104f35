/** Measures the real engine and JPA store, and their peers. docs/performance.md has the method. */
@NullMarked
package io.actionoutbox.it.bench;

import org.jspecify.annotations.NullMarked;
