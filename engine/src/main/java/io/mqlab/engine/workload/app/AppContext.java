package io.mqlab.engine.workload.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Clock;
import io.mqlab.api.app.AppSession;
import io.mqlab.api.scenario.App;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.MessageIds;
import io.mqlab.engine.workload.Supervisor;
import io.mqlab.engine.workload.WorkloadContext;
import io.mqlab.store.scenario.Secrets;
import it.unimi.dsi.fastutil.ints.IntLinkedOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.List;
import java.util.Optional;

/** What the parts of an application's workload share. */
record AppContext(
    WorkloadContext workload, App app, AppSession session, MessageIds ids, AppLedger ledger) {

  static AppContext of(WorkloadContext workload) {
    App app = workload.scenario().app().orElseThrow();
    return new AppContext(
        workload,
        app,
        (AppSession) workload.cluster().session(),
        new MessageIds(app.message().ids(), workload.run().id()),
        new AppLedger(app.input() instanceof App.Post));
  }

  /** The run's, which is set to zero when the load begins. */
  Clock clock() {
    return workload.clock();
  }

  /** For a wait that may span the start of the load. */
  Clock steadyClock() {
    return workload.run().clock();
  }

  Supervisor supervisor() {
    return workload.supervisor();
  }

  ThreadSet threads() {
    return new ThreadSet(supervisor().failure());
  }

  /** The user's, the started cluster's own and the environment's: the application may print any. */
  Secrets secrets() {
    return workload
        .run()
        .resolved()
        .secrets()
        .and(workload.cluster().access().url())
        .and(System.getenv());
  }

  /** The size of each message's body. */
  int bodyBytes() {
    return app.message().body().replace(App.ID, ids.of(0)).getBytes(UTF_8).length;
  }

  Optional<AppSession.Position> position() {
    return app.reads().flatMap(session::position);
  }

  /** The messages whose ids are in these parts of one output, each once. */
  IntSet messagesIn(List<byte[]> parts) {
    IntSet messages = new IntLinkedOpenHashSet(1);
    parts.forEach(part -> ids.find(new String(part, ISO_8859_1), messages::add));
    return messages;
  }
}
