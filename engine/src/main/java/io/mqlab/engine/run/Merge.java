package io.mqlab.engine.run;

import io.mqlab.api.BadInputException;
import io.mqlab.engine.judge.CheckOptions;
import io.mqlab.engine.judge.Judge;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RecordReader;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.SeriesMerge;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.UserFiles;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Makes one run of its shards' folders. It needs neither the broker nor any secret. */
public final class Merge {
  private final NavigableMap<Integer, RunFolder> shards = new TreeMap<>();
  private final Observations first;

  /** Reads the shards, and refuses any that do not belong together. */
  public Merge(List<RunFolder> folders) {
    for (RunFolder folder : folders) {
      if (!Files.exists(folder.shard())) {
        throw new BadInputException(
            folder.path()
                + (Files.isDirectory(folder.path())
                    ? " has no shard.json. Give the run folders that 'mqlab bench --shard' made."
                    : Files.exists(folder.path()) ? " is not a folder." : " does not exist."));
      }
    }
    List<Observations> seen = RecordReader.observations(folders);
    for (int at = 0; at < seen.size(); at++) {
      shards.put(seen.get(at).shard().index(), folders.get(at));
    }
    this.first = Collections.min(seen, Comparator.comparingInt(it -> it.shard().index()));
    if (first.worker() == null) {
      throw new BadInputException(folders.get(0).path() + " is a whole run, and no shard of one.");
    }
  }

  public String name() {
    return first.plan().name();
  }

  /** The scenario file of the first shard. */
  public String scenarioFile() {
    return UserFiles.text(shards.firstEntry().getValue().scenario());
  }

  /** The folder gets the shards, unless it has them, and their sum and its result. */
  public void writeTo(RunFolder folder, Map<Integer, RecordedRun.KnownWorker> known) {
    SeriesMerge.write(
        List.copyOf(shards.values()),
        first.plan(),
        Instant.parse(first.clients().startedAt()),
        folder);
    shards.forEach((index, shard) -> shard.copyRecordTo(folder.ofShard(index)));
    folder.write(
        folder.workers(), Json.indented(new RecordReader.Workers(RunResult.FORMAT, known)) + "\n");
    RecordedRun run = RecordReader.read(folder);
    run.ledger().export(folder);
    folder.writeResult(Judge.of(run, CheckOptions.USUAL));
  }
}
