package io.mqlab.kafka.release;

import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.workload.Client;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.client.ConsumerGroup;
import io.mqlab.kafka.transactions.Pipeline;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/** One release of Kafka's clients. No type of that library may appear here. */
public interface ClientLibrary {
  /** That of --client-version, or else mqlab's own. */
  static ClientLibrary of(Scenario scenario) {
    return scenario.clientRelease().map(ReleaseLoader::library).orElseGet(LoadedLibrary::new);
  }

  String version();

  /** The names of the settings of producers or of consumers. */
  Set<String> names(Scope scope);

  /** Each setting of such a client as text, once the library has applied its defaults and rules. */
  Map<String, String> inForce(Scope scope, Map<String, Object> given);

  /** It is also {@code Gauges}. */
  Producer producer(
      Map<String, Object> settings, List<String> topics, IntFunction<String> nodeName);

  /** It is also {@code Gauges}. */
  Consumer consumer(
      RunTopics topics,
      ConsumerGroup group,
      int groupNumber,
      int member,
      Disconnections disconnections);

  /** A worker of the workload {@code transactions}. */
  Client worker(Pipeline pipeline, int worker);
}
