package io.mqlab.rocketmq.admin;

import io.mqlab.api.CannotRunException;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.util.List;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.header.UpdateConsumerOffsetRequestHeader;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;
import org.apache.rocketmq.remoting.protocol.subscription.SubscriptionGroupConfig;

/** Makes the run's consumer groups on the brokers. */
public record RunGroups(
    AdminClient admin,
    ClientSettings clients,
    CreatedResources leftovers,
    QueueNumbers queues,
    Probes probes) {
  public void prepare(int group, BrokerData broker) {
    SubscriptionGroupConfig config = new SubscriptionGroupConfig();
    config.setGroupName(clients.groupName(group));
    config.setRetryQueueNums(0);
    leftovers.group(config.getGroupName(), broker);
    List<MessageQueue> held =
        queues.all().stream()
            .filter(it -> it.getBrokerName().equals(broker.getBrokerName()))
            .toList();
    try {
      try {
        admin.onEveryReplica(
            broker,
            address -> api -> api.createSubscriptionGroup(address, config, AdminClient.CALL_MS));
      } catch (AdminClient.Failure e) {
        // The broker may still make the group at its first use.
        if (!e.denied()) {
          throw e;
        }
      }
      // Consumers retry for ever in silence, so whether they may read is found out here.
      MessageQueue first = held.get(0);
      probes.pull(AdminClient.replicas(broker).get(0), first, group, queues.firstOffset(first));
      held.stream()
          .filter(queue -> queues.firstOffset(queue) > 0)
          .forEach(queue -> startAtFirstOffset(config.getGroupName(), broker, queue));
    } catch (AdminClient.Failure e) {
      throw new CannotRunException(
          "cannot use the group "
              + config.getGroupName()
              + " on "
              + broker.getBrokerName()
              + ": "
              + e.getMessage()
              + ".",
          e);
    }
  }

  private void startAtFirstOffset(String group, BrokerData broker, MessageQueue queue) {
    UpdateConsumerOffsetRequestHeader start = new UpdateConsumerOffsetRequestHeader();
    start.setConsumerGroup(group);
    start.setTopic(queue.getTopic());
    start.setQueueId(queue.getQueueId());
    start.setCommitOffset(queues.firstOffset(queue));
    admin.onEveryReplica(
        broker, address -> api -> api.updateConsumerOffset(address, start, AdminClient.CALL_MS));
  }
}
