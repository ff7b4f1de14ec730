package io.mqlab.engine.judge;

import io.mqlab.api.app.AppSession;
import io.mqlab.api.scenario.App;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.record.ClockSkew;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RecordReader;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.app.AppFiles;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppLedger.Mark;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.engine.record.app.MessageIds;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.ResolvedScenario;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * The record of an application that reads three partitions. It is sent 1,000 messages, 10 ms apart,
 * and then 300 probes. It is killed at 6 s, started at 6.5 s, and at work again at 7 s.
 */
final class SimulatedApp {
  static final int LOAD = 1000;
  private static final int LANES = 3;
  private static final int PROBES = 300;

  String options = "";
  List<String> writes = List.of("invoices");
  String deadLetters;
  boolean killed = true;
  long recoveredMs = 7000;
  List<AppSeen.Exit> exits = List.of();

  /** The messages for which nothing comes out, in the first output and in the second. */
  IntPredicate skips = message -> false;

  IntPredicate skipsSecond = message -> false;
  IntPredicate dead = message -> false;
  IntPredicate erasedFromInput = message -> false;
  IntPredicate waiting = message -> false;

  /** Whether its commits have reached the end of the input. */
  boolean tookAll = true;

  long quietMs = 15_000;
  String unreadable;
  boolean searched = true;
  boolean mayRepeat;
  List<String> foundIn = List.of();
  AppSeen.Listings listings;
  Consumer<AppLedger> afterwards = ledger -> {};

  static IntPredicate between(int first, int end) {
    return message -> message >= first && message < end;
  }

  RunResult judge(Path path) {
    String faults = killed ? " fault=kill-app " : " ";
    ResolvedScenario resolved =
        TestRecords.resolveAlone(
            Mode.VERIFY, "app=true app-reads=orders app-writes=invoices" + faults + options);
    RunFolder folder = new RunFolder(path);
    AppFiles.write(ledger(), new MessageIds(App.IdForm.TEXT, 1), folder);
    FaultRecord kill =
        new FaultRecord(
            "kill-app", List.of(), "app1 was killed", 6000, 6500, null, null, null, 0L, 500L, null);
    Observations.ClientsSeen clients =
        TestRecords.clients(
            TestRecords.measureNothing(resolved, folder),
            10_000,
            26_000,
            new Observations.Sending(0, 0),
            Evidence.of(false),
            null,
            killed ? List.of(kill) : List.of(),
            null);
    TestRecords.write(
        folder,
        resolved,
        Shard.ONLY,
        ClockSkew.NONE,
        clients.with(seen()),
        TestRecords.cluster(false, Map.of(), List.of()));
    return Judge.of(RecordReader.read(folder), CheckOptions.USUAL);
  }

  private AppLedger ledger() {
    AppLedger ledger = new AppLedger(false);
    ledger.beginLoad();
    for (int message = 0; message < LOAD + PROBES; message++) {
      if (message == LOAD) {
        ledger.endLoad();
      }
      long dueMs = message * 10L;
      long outMs = killed && dueMs >= 5900 && dueMs < recoveredMs ? recoveredMs : dueMs + 100;
      ledger.add(dueMs * 1_000_000, -1);
      ledger.acknowledged(message, message % LANES, message / LANES, dueMs + 1);
      if (dead.test(message)) {
        ledger.found(message, AppLedger.DEAD_LETTERS, 0, outMs);
      } else if (!skips.test(message)) {
        ledger.mark(message, Mark.FORWARDED);
        ledger.found(message, 0, 0, outMs);
      }
      if (writes.size() > 1 && !skipsSecond.test(message)) {
        ledger.found(message, 1, 0, outMs);
      }
      if (!erasedFromInput.test(message)) {
        ledger.mark(message, Mark.IN_INPUT);
      }
      if (waiting.test(message)) {
        ledger.mark(message, Mark.WAITING);
      }
    }
    afterwards.accept(ledger);
    return ledger;
  }

  private AppSeen seen() {
    long committed = tookAll ? LOAD : 201;
    AppSession.Position position =
        new AppSession.Position(
            List.of("billing"), Map.of(0, committed, 1, committed, 2, committed), 0);
    return new AppSeen(
        "orders",
        listings == null ? writes : List.of(),
        deadLetters,
        App.IdForm.TEXT,
        true,
        List.of(new AppSeen.Instance("app1", exits, false, false, List.of("its last words"), 0)),
        null,
        new AppSeen.Ending(quietMs, 15_000, position, unreadable, searched, mayRepeat, foundIn),
        listings,
        null);
  }
}
