package io.mqlab.engine.record;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.engine.PlugIns;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.StoredJson;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioDraft;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Migrates a shard that the first release stored. Its {@code shard.json} is flat and has options in
 * place of a plan, and its ledger starts with the evidence.
 */
final class FirstShardLayout {
  private static final String OPTIONS = "options";

  private FirstShardLayout() {}

  static void migrate(ObjectNode tree, RunFolder folder) {
    if (!tree.has(OPTIONS)) {
      return;
    }
    Map<String, String> options = new HashMap<>();
    tree.get(OPTIONS).properties().forEach(it -> options.put(it.getKey(), it.getValue().asText()));
    ScenarioDraft draft = ScenarioDraft.EMPTY.withAll(options, folder.shard().toString());
    ObjectNode flat = tree.deepCopy();
    try (DataInputStream in = RecordReader.openLedger(folder)) {
      flat.set("evidence", Json.tree(evidence(in, tree.path("drained").asBoolean())));
    } catch (IOException e) {
      throw RunFolder.unreadable(folder.shardLedger(), e);
    }
    flat.set("faults", tree.at("/cluster/failovers"));
    flat.withObjectProperty("sending").set("refusal", tree.get("refusal"));
    tree.setAll(Map.of("clients", flat, "worker", flat));
    tree.withObjectProperty("cluster").putObject("crashes");
    tree.set("plan", Json.tree(RunPlan.of(Resolver.resolve(draft, Map.of(), PlugIns::serving))));
  }

  static void skipEvidence(DataInput ledger, RunFolder folder) throws IOException {
    if (new StoredJson(folder.shard(), RunResult.FORMAT).read().has(OPTIONS)) {
      evidence(ledger, false);
    }
  }

  private static Evidence evidence(DataInput in, boolean drained) throws IOException {
    in.readBoolean(); // Whether the leader drained, which its shard.json says too.
    boolean logRead = in.readBoolean();
    boolean removesUnseen = in.readBoolean();
    int partitions = in.readInt();
    List<Recorder.Place> starts = new ArrayList<>();
    while (starts.size() < partitions) {
      starts.add(new Recorder.Place(in.readInt(), in.readInt(), in.readLong()));
    }
    return new Evidence(
        drained, false, logRead, partitions < 0 ? null : starts, List.of(), removesUnseen, false);
  }
}
