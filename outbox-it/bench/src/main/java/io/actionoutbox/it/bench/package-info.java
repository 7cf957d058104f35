/** Measures the real engine and JPA store on PostgreSQL, under JTA but outside a server. */
@NullMarked
package io.actionoutbox.it.bench;

import org.jspecify.annotations.NullMarked;
