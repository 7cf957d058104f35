package io.actionoutbox.jpa.enqueue;

import io.actionoutbox.jpa.dialect.DatabaseProduct;
import io.actionoutbox.jpa.dialect.TableLocation;
import io.actionoutbox.jpa.provider.JpaProvider;
import io.actionoutbox.jpa.rows.ActionRows;
import io.actionoutbox.spi.Envelope;
import io.actionoutbox.spi.NewAction;
import org.hibernate.annotations.Generated;
import org.jspecify.annotations.Nullable;

/**
 * The entity that enqueue persists, mapped by {@code META-INF/outbox-orm.xml}. It is public for
 * persistence providers only: applications neither read nor write it.
 */
public abstract class EnqueuedAction {
  private @Nullable Long id;
  private @Nullable String sink;
  private @Nullable String lane;
  private @Nullable String actionKey;
  private @Nullable String deduplicate;
  private @Nullable String runKey;
  private @Nullable String sourceName;
  private @Nullable String sourceId;
  private @Nullable String payload;
  private @Nullable String traceContext;
  private @Nullable String context;
  private @Nullable String expectedTable;
  private short state;
  private int laneHash;
  private int handlerVersion;
  private int payloadBytes;
  private long dueAt;

  /** For the persistence provider. */
  protected EnqueuedAction() {}

  /** Leaves out the enqueue time, so that the database's clock fills it in. */
  public static class Untimed extends EnqueuedAction {}

  /**
   * As {@link Untimed}, for Hibernate on PostgreSQL. If only the id is generated, it has the driver
   * ask for the whole row back, payload included. With a second generated column it names the two.
   */
  public static class TimeReturned extends EnqueuedAction {
    @Generated private @Nullable Long enqueuedAt;

    public @Nullable Long getEnqueuedAt() {
      return enqueuedAt;
    }
  }

  /** Has the enqueue time, for a database whose clock is this process's. */
  public static class Timed extends EnqueuedAction {
    private long enqueuedAt;

    public long getEnqueuedAt() {
      return enqueuedAt;
    }
  }

  /** Any table but that of the location refuses the row. */
  static EnqueuedAction of(NewAction action, TableLocation location, JpaProvider provider) {
    long time = action.envelope().enqueuedAt();
    EnqueuedAction entity = time == NewAction.AT_INSERT ? untimed(location, provider) : timed(time);
    entity.setFrom(action);
    entity.expectedTable = location.table();
    return entity;
  }

  private static EnqueuedAction untimed(TableLocation location, JpaProvider provider) {
    return location.dialect().product() == DatabaseProduct.POSTGRESQL
            && provider.returnsGeneratedColumns()
        ? new TimeReturned()
        : new Untimed();
  }

  private static Timed timed(long time) {
    Timed entity = new Timed();
    entity.enqueuedAt = time;
    return entity;
  }

  private void setFrom(NewAction action) {
    Envelope envelope = action.envelope();
    sink = envelope.sink();
    lane = envelope.lane();
    actionKey = envelope.key();
    deduplicate = envelope.mode().name();
    runKey = envelope.runKey();
    sourceName = envelope.sourceName();
    sourceId = envelope.sourceId();
    payload = action.content().payload();
    traceContext = action.content().traceContext();
    context = action.content().context();
    state = (short) ActionRows.code(action.state());
    laneHash = ActionRows.laneHash(envelope.lane());
    handlerVersion = envelope.handlerVersion();
    payloadBytes = envelope.payloadBytes();
    dueAt = action.dueAt();
  }

  // Hibernate warns of each mapped field that has no public getter.

  /** The id, or 0 until the row is inserted. */
  public long getId() {
    return id == null ? 0 : id;
  }

  public @Nullable String getSink() {
    return sink;
  }

  public @Nullable String getLane() {
    return lane;
  }

  public @Nullable String getActionKey() {
    return actionKey;
  }

  public @Nullable String getDeduplicate() {
    return deduplicate;
  }

  public @Nullable String getRunKey() {
    return runKey;
  }

  public @Nullable String getSourceName() {
    return sourceName;
  }

  public @Nullable String getSourceId() {
    return sourceId;
  }

  public @Nullable String getPayload() {
    return payload;
  }

  public @Nullable String getTraceContext() {
    return traceContext;
  }

  public @Nullable String getContext() {
    return context;
  }

  public short getState() {
    return state;
  }

  public int getLaneHash() {
    return laneHash;
  }

  public int getHandlerVersion() {
    return handlerVersion;
  }

  public int getPayloadBytes() {
    return payloadBytes;
  }

  public @Nullable String getExpectedTable() {
    return expectedTable;
  }

  public long getDueAt() {
    return dueAt;
  }
}
