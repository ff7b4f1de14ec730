package io.mqlab.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.Scope;
import io.mqlab.cli.ChildMain;
import io.mqlab.cli.support.InProcess;
import io.mqlab.engine.run.Runner;
import io.mqlab.engine.up.UpRequest;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.stress.Stress;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpOptionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          up kafka --rate 10                                | --rate: this means nothing to 'mqlab up'
          up kafka --fault kill-node                        | give the steps to 'mqlab fault'
          up kafka --tls                                    | has no TLS
          up kafka --set producer.acks=1                    | the clients are yours
          up kafka://localhost:9092                         | not a URL
          up kafka --port 70000                             | --port: '70000' must be from 1 to 65,535
          up kafka --delay 0ms                              | must be at least 1ms
          up kafka ls                                       | after '--'
          up kafka --                                       | no command follows
          up kafka -- no-such-program                       | not on the PATH
          up kafka --topic a/b                              | no name for a Kafka topic
          up kafka --topic a,                               | a name is empty
          up kafka --set broker.default.replication.factor=4 | no topic could be created
          up etcd --topic a                                 | means nothing for etcd
          up rabbitmq --set queue.x-max-length=5            | Give --topic NAME
          up rabbitmq --partitions 2                        | a queue has none
          up rocketmq --topic TBW102                        | no name for a RocketMQ topic
          up kafka --app true                               | --app
          fault kil n2                                      | unknown fault 'kil'
          fault kill n2 --delay 1s                          | only with the fault delay
          fault restart n2 for 3s                           | give it no length
          """)
  void whatCannotBeHonouredIsRefusedBeforeAnythingStarts(String line, String complaint) {
    assertThat(InProcess.run((Object[]) line.split(" ")).exits(2).err()).contains(complaint);
  }

  @Test
  void kafkasTopicsAreSafeUnlessTheUserSaysOtherwise() {
    assertThat(brokerSettings(ScenarioDraft.EMPTY))
        .containsEntry("auto.create.topics.enable", "true")
        .containsEntry("default.replication.factor", "3")
        .containsEntry("min.insync.replicas", "2");
    assertThat(brokerSettings(ScenarioDraft.EMPTY.with(Option.REPLICAS, "1")))
        .containsEntry("default.replication.factor", "1")
        .containsEntry("min.insync.replicas", "1");
    assertThat(
            brokerSettings(
                ScenarioDraft.EMPTY
                    .withAssignment("topic.min.insync.replicas=3", "--set")
                    .withAssignment("topic.retention.ms=5000", "--set")
                    .withAssignment("broker.auto.create.topics.enable=false", "--set")))
        .containsEntry("min.insync.replicas", "3")
        .containsEntry("log.retention.ms", "5000")
        .containsEntry("auto.create.topics.enable", "false");
  }

  private static Map<String, String> brokerSettings(ScenarioDraft flags) {
    Runner runner = new Runner(Map.of(), ChildMain.class, Stress::search, event -> {}, () -> false);
    return UpRequest.of("kafka", flags, OptionalInt.empty(), List.of(), runner)
        .resolved()
        .scenario()
        .settings()
        .in(Scope.BROKER);
  }
}
