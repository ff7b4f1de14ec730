package io.mqlab.rocketmq.admin;

import static io.mqlab.rocketmq.admin.AdminClient.CALL_MS;

import java.util.List;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.header.UpdateConsumerOffsetRequestHeader;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;
import org.apache.rocketmq.remoting.protocol.subscription.SubscriptionGroupConfig;

/** Makes the run's consumer groups on the brokers. */
public record RunGroups(
    AdminClient admin, Probes probes, CreatedResources resources, QueueNumbers queues) {
  public void prepare(int group, BrokerData broker) {
    SubscriptionGroupConfig config = new SubscriptionGroupConfig();
    String name = probes.clients().groupName(group);
    config.setGroupName(name);
    config.setRetryQueueNums(0);
    resources.group(name, broker);
    List<MessageQueue> held =
        queues.all().stream()
            .filter(it -> it.getBrokerName().equals(broker.getBrokerName()))
            .toList();
    try {
      try {
        admin.onEveryReplica(
            broker, address -> api -> api.createSubscriptionGroup(address, config, CALL_MS));
      } catch (AdminClient.Failure e) {
        // The broker may still make the group at its first use.
        if (!e.denied()) {
          throw e;
        }
      }
      // Consumers retry for ever in silence, so whether they may read is found out here.
      MessageQueue first = held.get(0);
      probes.pull(AdminClient.first(broker), first, group, queues.firstOffset(first));
      held.stream()
          .filter(queue -> queues.firstOffset(queue) > 0)
          .forEach(queue -> startAtFirstOffset(name, broker, queue));
    } catch (AdminClient.Failure e) {
      throw e.explained("cannot use the group " + name + " on " + broker.getBrokerName());
    }
  }

  private void startAtFirstOffset(String group, BrokerData broker, MessageQueue queue) {
    UpdateConsumerOffsetRequestHeader start = new UpdateConsumerOffsetRequestHeader();
    start.setConsumerGroup(group);
    start.setTopic(queue.getTopic());
    start.setQueueId(queue.getQueueId());
    start.setCommitOffset(queues.firstOffset(queue));
    admin.onEveryReplica(
        broker, address -> api -> api.updateConsumerOffset(address, start, CALL_MS));
  }
}
