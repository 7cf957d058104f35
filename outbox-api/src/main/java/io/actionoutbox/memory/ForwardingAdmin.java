package io.actionoutbox.memory;

import io.actionoutbox.DrainOptions;
import io.actionoutbox.DrainReport;
import io.actionoutbox.OutboxAdmin;
import io.actionoutbox.ops.ActionChange;
import io.actionoutbox.ops.ActionDetail;
import io.actionoutbox.ops.ActionFilter;
import io.actionoutbox.ops.ActionInfo;
import io.actionoutbox.ops.BulkOperation;
import io.actionoutbox.ops.BulkReport;
import io.actionoutbox.ops.DeadLetterFilter;
import io.actionoutbox.ops.DeadLetterGroup;
import io.actionoutbox.ops.Excerpt;
import io.actionoutbox.ops.LaneDetail;
import io.actionoutbox.ops.LaneStatus;
import io.actionoutbox.ops.Page;
import io.actionoutbox.ops.PageRequest;
import io.actionoutbox.ops.SinkStatus;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands each of an operator's calls to another {@link OutboxAdmin}. */
abstract class ForwardingAdmin implements OutboxAdmin {
  abstract OutboxAdmin admin();

  @Override
  public DrainReport drain(String sink, DrainOptions options) {
    return admin().drain(sink, options);
  }

  @Override
  public List<SinkStatus> sinks() {
    return admin().sinks();
  }

  @Override
  public Page<LaneStatus> lanes(String sink, PageRequest page) {
    return admin().lanes(sink, page);
  }

  @Override
  public Optional<ActionDetail> action(long id) {
    return admin().action(id);
  }

  @Override
  public Page<ActionInfo> deadLetters(DeadLetterFilter filter, PageRequest page) {
    return admin().deadLetters(filter, page);
  }

  @Override
  public long countDeadLetters(DeadLetterFilter filter) {
    return admin().countDeadLetters(filter);
  }

  @Override
  public Excerpt<DeadLetterGroup> deadLetterGroups(DeadLetterFilter filter) {
    return admin().deadLetterGroups(filter);
  }

  @Override
  public Excerpt<LaneDetail> surveyLanes(String sink, @Nullable String lane, int limit) {
    return admin().surveyLanes(sink, lane, limit);
  }

  @Override
  public Excerpt<ActionInfo> findByKeyPrefix(String prefix, int limit) {
    return admin().findByKeyPrefix(prefix, limit);
  }

  @Override
  public OutboxAdmin onBehalfOf(String operator) {
    return admin().onBehalfOf(operator);
  }

  @Override
  public ActionChange change(long id, @Nullable String version) {
    return admin().change(id, version);
  }

  @Override
  public BulkReport replayAll(DeadLetterFilter filter, PageRequest batch) {
    return admin().replayAll(filter, batch);
  }

  @Override
  public BulkReport discardAll(DeadLetterFilter filter, PageRequest batch) {
    return admin().discardAll(filter, batch);
  }

  @Override
  public void pause(String sink) {
    admin().pause(sink);
  }

  @Override
  public void resume(String sink) {
    admin().resume(sink);
  }

  @Override
  public void pauseLane(String sink, String lane) {
    admin().pauseLane(sink, lane);
  }

  @Override
  public void resumeLane(String sink, String lane) {
    admin().resumeLane(sink, lane);
  }

  @Override
  public Page<ActionInfo> actions(ActionFilter filter, PageRequest page) {
    return admin().actions(filter, page);
  }

  @Override
  public BulkReport cancelAll(ActionFilter filter, PageRequest batch) {
    return admin().cancelAll(filter, batch);
  }

  @Override
  public BulkReport retryAll(ActionFilter filter, PageRequest batch) {
    return admin().retryAll(filter, batch);
  }

  @Override
  public BulkReport erase(ActionFilter filter, PageRequest batch) {
    return admin().erase(filter, batch);
  }

  @Override
  public long dryRun(BulkOperation operation, ActionFilter filter) {
    return admin().dryRun(operation, filter);
  }

  @Override
  public void removeSink(String sink) {
    admin().removeSink(sink);
  }

  @Override
  public SinkStatus recount(String sink) {
    return admin().recount(sink);
  }
}
