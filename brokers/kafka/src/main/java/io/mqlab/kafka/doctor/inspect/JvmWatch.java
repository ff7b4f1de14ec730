package io.mqlab.kafka.doctor.inspect;

import io.mqlab.api.Address;
import io.mqlab.api.Causes;
import io.mqlab.api.Clock;
import io.mqlab.api.Daemons;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Gauge;
import io.mqlab.kafka.admin.AdminCalls;
import io.mqlab.kafka.admin.JmxGauges;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.common.KafkaException;

/** The brokers' JVMs, over JMX. One that does not answer is left out, and never waited for long. */
final class JvmWatch implements AutoCloseable {
  static final String NO_JMX = "It takes JMX. Give --jmx HOST:PORT for each broker.";

  private static final Duration CONNECT_TIME = Duration.ofSeconds(6);
  private static final Duration READ_TIME = Duration.ofSeconds(2);
  private static final String LIMIT = "max.connections";

  private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("jmx"));
  private final Map<String, JmxGauges> jvms = new TreeMap<>();
  private final Map<String, Future<Map<String, Double>>> pending = new HashMap<>();
  private final Map<String, Double> connectionLimits = new HashMap<>();
  private final Set<String> answered = new HashSet<>();
  private final List<String> failures = new ArrayList<>();

  JvmWatch(List<Address> addresses, ClusterDescriber cluster) {
    Map<String, Future<JmxGauges>> attempts = new LinkedHashMap<>();
    addresses.forEach(it -> attempts.put(it.toString(), threads.submit(() -> new JmxGauges(it))));
    Deadline deadline = Clock.SYSTEM.after(CONNECT_TIME);
    for (var attempt : attempts.entrySet()) {
      String address = attempt.getKey();
      try {
        JmxGauges jvm = AdminCalls.await(attempt.getValue(), deadline.remaining());
        jvms.put(address, jvm);
        Deadline soon = Clock.SYSTEM.after(READ_TIME);
        AdminQuery.maybe(threads.submit(jvm::brokerId), soon)
            .flatMap(id -> id)
            .flatMap(id -> cluster.brokerSetting(id, LIMIT, soon))
            .ifPresent(limit -> connectionLimits.put(address, Double.valueOf(limit)));
      } catch (KafkaException e) {
        failures.add("JMX at " + address + " could not be read (" + Causes.rootMessage(e) + ").");
      }
    }
  }

  Map<String, Double> read() {
    jvms.forEach((name, jvm) -> pending.computeIfAbsent(name, unused -> threads.submit(jvm::read)));
    Deadline deadline = Clock.SYSTEM.after(READ_TIME);
    Map<String, Double> readings = new HashMap<>();
    for (var call : pending.entrySet()) {
      Map<String, Double> own = AdminQuery.maybe(call.getValue(), deadline).orElse(Map.of());
      if (!own.isEmpty()) {
        answered.add(call.getKey());
        readings.putAll(own);
      }
    }
    pending.values().removeIf(Future::isDone);
    // The admin API gives this for every broker, under the broker's name.
    readings.keySet().removeIf(name -> name.startsWith(Gauge.MESSAGES_IN.of("")));
    for (var open : Gauge.CONNECTIONS.in(readings).entrySet()) {
      double limit = connectionLimits.getOrDefault(open.getKey(), 0.0);
      if (limit > 0) {
        readings.merge(
            Gauge.CONNECTION_SHARE.of(open.getKey()), open.getValue() / limit, Math::max);
      }
    }
    return readings;
  }

  /** Why not all of so many brokers were read; empty if they were. */
  Optional<String> gap(int brokers) {
    if (!failures.isEmpty()) {
      return Optional.of(
          String.join(" ", failures) + " For a login, set MQLAB_JMX_USER and MQLAB_JMX_PASSWORD.");
    }
    if (jvms.isEmpty()) {
      return Optional.of(NO_JMX);
    }
    return answered.size() < brokers
        ? Optional.of(
            "JMX was read for " + answered.size() + " of " + Words.count(brokers, "broker") + ".")
        : Optional.empty();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    jvms.values().forEach(JmxGauges::disconnect);
  }
}
