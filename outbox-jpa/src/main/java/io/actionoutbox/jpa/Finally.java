package io.actionoutbox.jpa;

/** A clean-up whose own failure does not hide the failure before it. */
interface Finally extends AutoCloseable {
  @Override
  void close();
}
