package io.mqlab.kafka.release;

import io.mqlab.api.Io;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.workload.Client;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.client.ConsumerGroup;
import io.mqlab.kafka.client.GroupConsumer;
import io.mqlab.kafka.client.OfficialProducer;
import io.mqlab.kafka.client.ShareMember;
import io.mqlab.kafka.transactions.Pipeline;
import io.mqlab.kafka.transactions.PipelineClient;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

/** The release that this class's own loader has. */
public final class LoadedLibrary implements ClientLibrary {
  @Override
  public String version() {
    // The class that reads this file is not in the same package in every release.
    Properties facts = new Properties();
    try (InputStream file = getClass().getResourceAsStream("/kafka/kafka-version.properties")) {
      facts.load(file);
    } catch (IOException e) {
      throw Io.failure("read the version of kafka-clients", e);
    }
    return facts.getProperty("version", "of no known version");
  }

  @Override
  public Set<String> names(Scope scope) {
    return ClientErrors.construct(
        () ->
            scope == Scope.PRODUCER ? ProducerConfig.configNames() : ConsumerConfig.configNames());
  }

  @Override
  public Map<String, String> inForce(Scope scope, Map<String, Object> given) {
    AbstractConfig config =
        ReleaseLoader.within(
            getClass(),
            () -> scope == Scope.PRODUCER ? new ProducerConfig(given) : new ConsumerConfig(given));
    Map<String, String> texts = new HashMap<>();
    config
        .values()
        .forEach(
            (key, value) -> {
              if (value != null) {
                texts.put(key, ConfigDef.convertToString(value, config.typeOf(key)));
              }
            });
    return texts;
  }

  @Override
  public Producer producer(
      Map<String, Object> settings, List<String> topics, IntFunction<String> nodeName) {
    return new OfficialProducer(settings, topics, nodeName);
  }

  @Override
  public Consumer consumer(
      RunTopics topics,
      ConsumerGroup group,
      int groupNumber,
      int member,
      Disconnections disconnections) {
    return topics.clients().sharesRecords()
        ? new ShareMember(topics, group, groupNumber, member)
        : new GroupConsumer(topics, group, groupNumber, member, disconnections);
  }

  @Override
  public Client worker(Pipeline pipeline, int worker) {
    return new PipelineClient(pipeline, worker);
  }
}
