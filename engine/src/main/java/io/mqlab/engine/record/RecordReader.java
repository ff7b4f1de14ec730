package io.mqlab.engine.record;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Mode;
import io.mqlab.check.History;
import io.mqlab.check.MalformedHistoryException;
import io.mqlab.check.queue.QueueOps;
import io.mqlab.engine.record.app.AppFiles;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.ledger.Ledger;
import io.mqlab.engine.record.ledger.LedgerState;
import io.mqlab.engine.record.ledger.ReadMessages;
import io.mqlab.engine.record.measure.SavedMeasurements;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.LatencyTag;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.StoredJson;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Reads what a run recorded. It needs neither the broker nor any secret. */
public final class RecordReader {
  private RecordReader() {}

  /** The contents of {@code workers.json}. */
  public record Workers(int format, Map<Integer, RecordedRun.KnownWorker> known) {}

  /** Whether the folder has a record. That of a killed run has none, nor has an early release's. */
  public static boolean holdsRecord(RunFolder folder) {
    return !shardsIn(folder).isEmpty();
  }

  public static RecordedRun read(RunFolder folder) {
    List<RunFolder> folders = shardsIn(folder);
    List<Observations> shards = observations(folders);
    RunPlan plan = shards.get(0).plan();
    SavedMeasurements.Sum sum = new SavedMeasurements.Sum();
    for (int at = 0; at < shards.size(); at++) {
      Observations.ClientsSeen clients = shards.get(at).clients();
      Map<LatencyTag, Histogram> latencies = folders.get(at).readLatencies();
      try {
        sum.add(clients.measured(), clients.phases().endMs(), latencies);
      } catch (BadInputException e) {
        throw e.at(folders.get(at).path().toString());
      }
    }
    AppLedger app = shards.get(0).clients().app() == null ? null : AppFiles.read(folder);
    History history =
        plan.mode() == Mode.VERIFY && app == null
            ? history(folder, shards.get(0).clients().operations())
            : null;
    LedgerState state;
    if (app != null) {
      state = LedgerState.of(plan);
    } else if (history == null) {
      state = mergeLedgers(shards, folders);
    } else {
      Ledger ledger = new Ledger(plan, Shard.ONLY, false, folder);
      state =
          plan.queues()
              ? new HistoryReplay(history, plan.producers(), ledger).replay()
              : ledger.state();
    }
    long repeats = state.groups().stream().mapToLong(ReadMessages::repeats).sum();
    StoredJson workers = new StoredJson(folder.workers(), RunResult.FORMAT);
    return new RecordedRun(
        shards,
        folders.contains(folder)
            ? null
            : workers.exists() ? workers.read(Workers.class).known() : Map.of(),
        sum.finish(repeats, shards.size() == shards.get(0).shard().count()),
        state,
        history,
        app,
        folder::forEachSample);
  }

  /** What each of these shards observed. It refuses any that do not belong together. */
  public static List<Observations> observations(List<RunFolder> folders) {
    List<Observations> shards = new ArrayList<>();
    for (RunFolder folder : folders) {
      Observations shard =
          new StoredJson(folder.shard(), RunResult.FORMAT)
              .read(Observations.class, tree -> FirstShardLayout.migrate(tree, folder));
      for (int at = 0; at < shards.size(); at++) {
        Observations other = shards.get(at);
        String both = folders.get(at).path() + " and " + folder.path();
        if (!other.runId().equals(shard.runId()) || attempt(other) != attempt(shard)) {
          throw new BadInputException(both + " are shards of different runs.");
        }
        if (other.shard().equals(shard.shard())) {
          throw new BadInputException(both + " are both shard " + shard.shard() + ".");
        }
      }
      shards.add(shard);
    }
    return shards;
  }

  private static long attempt(Observations shard) {
    return shard.worker() == null ? 0 : shard.worker().attempt();
  }

  private static List<RunFolder> shardsIn(RunFolder folder) {
    return Files.exists(folder.shard())
        ? List.of(folder)
        : IntStream.range(0, Shard.MOST)
            .mapToObj(folder::ofShard)
            .filter(shard -> Files.exists(shard.shard()))
            .toList();
  }

  /** What a history has lost would otherwise count as lost by the broker, or go unchecked. */
  private static History history(RunFolder folder, Observations.@Nullable Operations operations) {
    try {
      History history = History.read(folder.history());
      int last = history.size() - 1;
      boolean whole =
          operations == null
              ? last > 0 && history.f(last).equals(QueueOps.DRAIN) && !history.isInvocation(last)
              : IntStream.rangeClosed(0, last)
                      .filter(at -> history.isClient(at) && !history.isInvocation(at))
                      .count()
                  >= operations.total().all();
      if (!whole) {
        throw new IOException("it is cut short");
      }
      return history;
    } catch (MalformedHistoryException e) {
      throw new BadInputException(e.getMessage() + ".", e);
    } catch (IOException e) {
      throw RunFolder.unreadable(folder.history(), e);
    }
  }

  private static LedgerState mergeLedgers(List<Observations> shards, List<RunFolder> folders) {
    LedgerState state = LedgerState.of(shards.get(0).plan());
    for (RunFolder folder : folders) {
      try (DataInputStream in = openLedger(folder)) {
        FirstShardLayout.skipEvidence(in, folder);
        state.add(in);
        if (in.read() >= 0) {
          throw new IOException("it holds more than its scenario has room for");
        }
      } catch (IOException e) {
        throw RunFolder.unreadable(folder.shardLedger(), e);
      }
    }
    shards.forEach(
        it -> it.shard().producers(state.sent().producers()).forEach(state::discardNeverSent));
    return state;
  }

  static DataInputStream openLedger(RunFolder folder) throws IOException {
    // The checksum comes last, and a damaged count must not be acted on before then.
    try (InputStream in = new GZIPInputStream(Files.newInputStream(folder.shardLedger()))) {
      return new DataInputStream(new ByteArrayInputStream(in.readAllBytes()));
    }
  }
}
