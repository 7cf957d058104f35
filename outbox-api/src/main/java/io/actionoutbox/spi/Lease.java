package io.actionoutbox.spi;

/**
 * A node's claim on the front of a lane.
 *
 * @param node at most 128 code points, for operators
 * @param token the fencing token, never used again in the sink
 * @param through the position of the last action claimed
 * @param recorded how many of the run's results are stored, so that none is stored twice
 * @param soleSuspect whether it covers its node's only suspect
 */
public record Lease(
    String node, long token, long expiresAt, long through, int recorded, boolean soleSuspect) {

  /** This lease with another end. */
  public Lease until(long time) {
    return new Lease(node, token, time, through, recorded, soleSuspect);
  }
}
