package io.actionoutbox.spi;

/** A stored action without its {@link Content}. */
public record ActionRow(long id, Envelope envelope, Progress progress) {

  /** Short for the envelope's lane. */
  public String lane() {
    return envelope.lane();
  }

  /** Short for the envelope's key. */
  public String key() {
    return envelope.key();
  }

  /** Short for the state of its progress. */
  public State state() {
    return progress.state();
  }

  /** This action with other progress. */
  public ActionRow with(Progress progress) {
    return new ActionRow(id, envelope, progress);
  }
}
