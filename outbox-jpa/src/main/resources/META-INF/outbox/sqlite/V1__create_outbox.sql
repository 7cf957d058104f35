-- Action Outbox on SQLite. Times are microseconds since the epoch.
-- state: 0 held, 1 new, 2 scheduled, 3 queued, 4 delivered, 5 dead.

create table if not exists outbox_action (
  id integer primary key autoincrement,
  sink text not null,
  lane text not null,
  action_key text not null,
  deduplicate text not null,
  run_key text,
  source_name text,
  source_id text,
  handler_version integer not null,
  payload_bytes integer not null,
  enqueued_at bigint not null,
  state smallint not null default 1,
  due_at bigint not null,
  lane_hash integer not null,
  lane_position bigint not null default 0,
  first_position bigint not null default 0,
  queue_position bigint,
  attempts integer not null default 0,
  started boolean not null default false,
  lost_leases integer not null default 0,
  strikes integer not null default 0,
  batch_cap integer not null default 0,
  held_for bigint,
  held_since bigint,
  settled_at bigint not null default 0,
  dead_reason text,
  dead_cause text,
  trace_context text,
  payload text not null,
  original_payload text
);

create index if not exists outbox_action_key on outbox_action (action_key, sink, state, lane_hash, id);

create index if not exists outbox_action_source on outbox_action (source_id, sink, id) where source_id is not null;

create index if not exists outbox_action_held on outbox_action (held_for) where state = 0;

create index if not exists outbox_action_settled on outbox_action (sink, state, settled_at, id);

create index if not exists outbox_action_due on outbox_action (sink, state, due_at, id);

create index if not exists outbox_action_queue on outbox_action (lane, sink, queue_position) where queue_position is not null;

create index if not exists outbox_dead_order on outbox_action (sink, state, first_position) where state = 5;

create table if not exists outbox_lane (
  lane text not null,
  sink text not null,
  due_at bigint not null,
  turn bigint not null,
  head_version integer not null,
  suspicion integer not null,
  paused boolean not null,
  halted_by bigint not null,
  lease_node text,
  lease_token bigint,
  lease_expires_at bigint,
  lease_through bigint,
  lease_recorded integer,
  lease_sole_suspect boolean,
  primary key (lane, sink)
);

create index if not exists outbox_lane_due on outbox_lane (sink, head_version, due_at, turn);

create index if not exists outbox_lane_lease on outbox_lane (sink, lease_expires_at) where lease_expires_at is not null;

create table if not exists outbox_sink (
  sink text not null primary key,
  times_locked bigint not null default 0,
  sequence_number bigint not null default 0,
  paused boolean not null default false,
  waiting bigint not null default 0,
  dead bigint not null default 0,
  rate_clear_at bigint not null default 0,
  total_enqueued bigint not null default 0,
  total_absorbed bigint not null default 0,
  total_delivered bigint not null default 0,
  total_retried bigint not null default 0,
  total_dead_lettered bigint not null default 0
);

create table if not exists outbox_failure (
  id integer primary key autoincrement,
  action_id bigint not null,
  attempt integer not null,
  failed_at bigint not null,
  detail text not null,
  stack_trace text
);

create index if not exists outbox_failure_action on outbox_failure (action_id, id);

create table if not exists outbox_cause (
  dead_cause text not null,
  sink text not null,
  dead_reason text not null,
  letters bigint not null,
  primary key (dead_cause, sink, dead_reason)
);

create index if not exists outbox_cause_letters on outbox_cause (sink, letters);

-- Code that knows at least version compatible_from may run on this version.
create table if not exists outbox_schema (
  version integer not null primary key,
  compatible_from integer not null
);

insert or ignore into outbox_schema (version, compatible_from) values (1, 1);
