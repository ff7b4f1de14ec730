package io.mqlab.engine.workload.queue;

import io.mqlab.api.Clock;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.record.Recorder;

/** What all the clients of a run share. */
record ClientContext(
    Scenario scenario, long runId, Payloads payloads, Recorder recorder, Clock clock) {}
