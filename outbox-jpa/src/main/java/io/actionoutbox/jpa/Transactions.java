package io.actionoutbox.jpa;

import java.util.function.Supplier;

/** Starts the store's own JTA transactions. */
public interface Transactions {

  /**
   * Runs {@code work} in a new transaction, with the caller's suspended, and commits. What the work
   * throws rolls the transaction back and passes through unchanged.
   */
  <R> R inNew(Supplier<R> work);
}
