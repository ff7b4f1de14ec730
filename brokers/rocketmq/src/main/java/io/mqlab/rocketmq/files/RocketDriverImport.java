package io.mqlab.rocketmq.files;

import io.mqlab.ability.settings.DriverImport;
import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The OpenMessaging Benchmark's driver file for RocketMQ's remoting client. */
public final class RocketDriverImport implements DriverImport {
  private static final String SERVERS = "namesrvAddr";
  private static final String BATCH_QUEUES = "batchCQ";
  private static final Map<String, String> SETTINGS =
      Map.ofEntries(
          Map.entry("clusterName", "topic.clusterName"),
          Map.entry("vipChannelEnabled", "client.vipChannelEnabled"),
          Map.entry("accessKey", "client.accessKey"),
          Map.entry("secretKey", "client.secretKey"),
          Map.entry("maxMessageSize", "producer.maxMessageSize"),
          Map.entry("compressMsgBodyOverHowmuch", "producer.compressMsgBodyOverHowmuch"),
          Map.entry("autoBatch", "producer.autoBatch"),
          Map.entry("batchMaxBytes", "producer.batchMaxBytes"),
          Map.entry("batchMaxDelayMs", "producer.batchMaxDelayMs"),
          Map.entry("totalBatchMaxBytes", "producer.totalBatchMaxBytes"),
          Map.entry("enableBackpressure", "producer.enableBackpressureForAsyncMode"),
          Map.entry("backpressureConcurrency", "producer.backPressureForAsyncSendNum"));
  private static final Set<String> OF_ITS_OWN_CLUSTER =
      Set.of("clusterName", "vipChannelEnabled", "accessKey", "secretKey");

  @Override
  public String driverClass() {
    return "io.openmessaging.benchmark.driver.rocketmq.RocketMQBenchmarkDriver";
  }

  @Override
  public Set<String> keys() {
    return Stream.concat(SETTINGS.keySet().stream(), Stream.of(SERVERS, BATCH_QUEUES))
        .collect(Collectors.toSet());
  }

  @Override
  public Imported read(DriverFile file, Context context) {
    List<Setting> settings = new ArrayList<>();
    for (Map.Entry<String, String> key : new TreeMap<>(SETTINGS).entrySet()) {
      file.get(key.getKey())
          .filter(entry -> !entry.text().isBlank())
          .filter(entry -> !(context.startsCluster() && OF_ITS_OWN_CLUSTER.contains(key.getKey())))
          .ifPresent(entry -> settings.add(setting(key.getValue(), entry.text(), entry)));
    }
    file.get(BATCH_QUEUES)
        .ifPresent(entry -> settings.add(setting("topic.queue.type", queueType(entry), entry)));
    List<String> notes = new ArrayList<>();
    notes.add(
        "Each producer is a client of its own and never retries, where the benchmark's share one"
            + " that retries twice.");
    if (context.startsCluster()) {
      notes.add(
          "The driver's clusterName, vipChannelEnabled and keys are for its own cluster, and are"
              + " left out.");
    }
    return new Imported(
        file.get(SERVERS)
            .map(entry -> new Entry("rocketmq://" + entry.text().replace(';', ','), entry.place())),
        Optional.empty(),
        settings,
        notes);
  }

  private static String queueType(Entry batched) {
    return switch (batched.text().toLowerCase(Locale.ROOT)) {
      case "true" -> "BatchCQ";
      case "false" -> "SimpleCQ";
      default ->
          throw new BadInputException(BATCH_QUEUES + " must be true or false.").at(batched.place());
    };
  }

  private static Setting setting(String name, String value, Entry from) {
    String[] scopeAndKey = name.split("\\.", 2);
    return from.setting(Scope.parse(scopeAndKey[0]), scopeAndKey[1], value);
  }
}
