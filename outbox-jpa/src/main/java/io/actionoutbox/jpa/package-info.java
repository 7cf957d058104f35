/**
 * The store on a relational database, reached through the application's persistence unit. Enqueue
 * persists an entity in the caller's transaction; all else is JDBC in transactions of its own.
 */
@NullMarked
package io.actionoutbox.jpa;

import org.jspecify.annotations.NullMarked;
