package io.mqlab.cli.doctor;

import static io.mqlab.api.broker.Finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.Repeating;
import io.mqlab.cli.support.TestRocket;
import io.mqlab.result.study.DoctorResult;
import java.nio.file.Path;
import java.util.Set;
import org.apache.rocketmq.client.impl.CommunicationMode;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.remoting.protocol.header.SendMessageRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.UpdateConsumerOffsetRequestHeader;
import org.apache.rocketmq.remoting.protocol.subscription.SubscriptionGroupConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The doctor on a real RocketMQ: one broker, which flushes asynchronously. */
@Isolated
class RocketDoctorIT {
  private static final int QUEUES = 4;

  private final TestRocket rocket = TestRocket.shared();

  @TempDir Path folder;

  @Test
  void aHealthyBusyTopicGetsNoWarningAboutLoadOrBalance() throws Exception {
    String topic = rocket.createTopic(QUEUES);
    createGroup("keeping-up");
    DoctorResult result;
    try (Repeating apps = new Repeating()) {
      apps.every(
          2,
          n -> {
            long offset = send(topic, n % QUEUES);
            if (n / QUEUES % 10 == 0) {
              commit("keeping-up", topic, n % QUEUES, offset);
            }
          });
      result = doctor().runFolder().read(DoctorResult.class);
    }

    assertThat(result.findings()).noneMatch(it -> it.evidence().contains(topic));
    assertThat(result.checked())
        .contains("consumer-lag", "uneven-queues", "disk-space", "disk-limit");
    assertThat(result.clear()).contains("uneven-queues", "under-replicated", "no-master");
    assertThat(result.heatMaps().get(0).rows().get(0).total()).isPositive();
  }

  @Test
  void namesLagUnevenQueuesAndUnsafeFlushAndCreatesNothing() throws Exception {
    String topic = rocket.createTopic(QUEUES);
    createGroup("stopped");
    for (int n = 0; n < 150; n++) {
      send(topic, 2);
    }
    commit("stopped", topic, 2, 10);
    Set<String> before = rocket.names();
    DoctorResult result;
    try (Repeating apps = new Repeating()) {
      apps.every(2, n -> send(topic, 2));
      apps.every(2, n -> send(topic, 2));
      result = doctor().runFolder().read(DoctorResult.class);
    }

    assertThat(result.findings())
        .anyMatch(
            it ->
                it.rule().equals("consumer-lag")
                    && it.severity() == WARNING
                    && it.evidence()
                        .matches(
                            ".*stopped on topic "
                                + topic
                                + " is [\\d,]+ offsets behind, and stalled with no members.*"))
        .anyMatch(
            it ->
                it.rule().equals("uneven-queues")
                    && it.evidence().contains(topic + " sent 100")
                    && it.evidence().contains(":2,"))
        .anyMatch(
            it ->
                it.rule().equals("async-flush")
                    && it.severity() == WARNING
                    && it.why().contains("rocketmq-async-flush"));
    assertThat(rocket.names()).isEqualTo(before);
  }

  private Mqlab.Ended doctor() {
    return new Mqlab(folder)
        .run("doctor " + rocket.url() + " --duration 7s --fail-on never")
        .exits(0);
  }

  private void createGroup(String name) throws Exception {
    SubscriptionGroupConfig group = new SubscriptionGroupConfig();
    group.setGroupName(name);
    rocket.admin().createSubscriptionGroup(rocket.brokerAddress(), group, TestRocket.CALL_MS);
  }

  private long send(String topic, int queue) throws Exception {
    SendMessageRequestHeader header = new SendMessageRequestHeader();
    header.setProducerGroup("application");
    header.setTopic(topic);
    header.setDefaultTopic(topic);
    header.setDefaultTopicQueueNums(QUEUES);
    header.setQueueId(queue);
    header.setSysFlag(0);
    header.setBornTimestamp(System.currentTimeMillis());
    header.setFlag(0);
    return rocket
        .admin()
        .sendMessage(
            rocket.brokerAddress(),
            "broker",
            new Message(topic, new byte[100]),
            header,
            TestRocket.CALL_MS,
            CommunicationMode.SYNC,
            null,
            null)
        .getQueueOffset();
  }

  private void commit(String group, String topic, int queue, long offset) throws Exception {
    UpdateConsumerOffsetRequestHeader header = new UpdateConsumerOffsetRequestHeader();
    header.setConsumerGroup(group);
    header.setTopic(topic);
    header.setQueueId(queue);
    header.setCommitOffset(offset);
    rocket.admin().updateConsumerOffset(rocket.brokerAddress(), header, TestRocket.CALL_MS);
  }
}
