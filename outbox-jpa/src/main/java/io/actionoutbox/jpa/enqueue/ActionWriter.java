package io.actionoutbox.jpa.enqueue;

import io.actionoutbox.OutboxUnavailableException;
import io.actionoutbox.jpa.dialect.TableLocation;
import io.actionoutbox.jpa.provider.JpaProvider;
import io.actionoutbox.jpa.sql.StoreFailures;
import io.actionoutbox.jpa.transaction.Enlistment;
import io.actionoutbox.spi.NewAction;
import jakarta.persistence.EntityManager;
import java.util.List;

/** Inserts new actions as entities, with ids that rise in the order of the calls. */
public record ActionWriter(
    EntityManager entityManager, JpaProvider provider, TableLocation location) {

  /** Returns their ids. The rows are written by then, and their entities are no longer managed. */
  public long[] insert(List<NewAction> actions) {
    Enlistment enlistment = new Enlistment(provider, location.dialect());
    return actions.stream().mapToLong(action -> insertOne(action, enlistment)).toArray();
  }

  private long insertOne(NewAction action, Enlistment enlistment) {
    String operation = "enqueue to sink " + action.envelope().sink();
    NewAction row = location.dialect().clockOutsideSql().map(action::storedAt).orElse(action);
    EnqueuedAction entity = EnqueuedAction.of(row, location, provider);
    try {
      return enlistment.run(
          entityManager,
          operation,
          jdbc -> {
            provider.insertNow(entityManager, entity);
            return entity.getId();
          });
    } catch (OutboxUnavailableException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new OutboxUnavailableException(
          operation, location.explainFailedInsert(StoreFailures.reason(e)), e);
    }
  }
}
