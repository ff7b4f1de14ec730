package io.mqlab.rocketmq.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Deadline;
import io.mqlab.rocketmq.admin.AdminClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.body.ConsumerConnection;
import org.apache.rocketmq.remoting.protocol.heartbeat.MessageModel;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;

/** Follows the consumer groups' commits, and asks for the members of those that are behind. */
record GroupWatch(AdminClient admin, Map<String, BrokerData> brokers, Deadline deadline) {
  List<Snapshot.Progress> progress(
      List<OffsetListing> listings, Map<MessageQueue, Snapshot.Queue> queues) {
    OffsetListing first = listings.get(0);
    OffsetListing last = listings.get(listings.size() - 1);
    List<Snapshot.Progress> groups = new ArrayList<>();
    last.commits.forEach(
        (subscription, commits) -> {
          Map<MessageQueue, Long> before = first.commits.getOrDefault(subscription, Map.of());
          List<Snapshot.Position> positions = new ArrayList<>();
          commits.forEach(
              (queue, commit) -> {
                Snapshot.Queue seen = queues.get(queue);
                if (seen != null) {
                  // Commits are read after the ends, so a group's first may have overtaken them.
                  long earlier = before.getOrDefault(queue, Math.min(commit, seen.end()));
                  positions.add(new Snapshot.Position(seen, earlier, commit));
                }
              });
          if (!positions.isEmpty()) {
            boolean behind =
                positions.stream().anyMatch(it -> it.last() < it.queue().ends().get(0));
            groups.add(
                new Snapshot.Progress(
                    subscription.group(),
                    subscription.topic(),
                    behind
                        ? members(subscription, positions.get(0).queue().broker())
                        : Observed.missing("It is not behind."),
                    positions));
          }
        });
    return groups;
  }

  private Observed<Integer> members(OffsetListing.Subscription subscription, String broker) {
    String group = subscription.group();
    if (deadline.passed()) {
      return Observed.missing(
          "There was no time to ask for the members of every group that is behind.");
    }
    try {
      ConsumerConnection online =
          admin.get(
              api ->
                  api.getConsumerConnectionList(
                      AdminClient.master(brokers.get(broker)).orElseThrow(),
                      group,
                      AdminClient.CALL_MS));
      if (online.getMessageModel() == MessageModel.BROADCASTING) {
        return Observed.missing(
            "Group " + group + " broadcasts, so its consumers keep their own offsets.");
      }
      return Observed.of(
          online.getSubscriptionTable().containsKey(subscription.topic())
              ? online.getConnectionSet().size()
              : 0);
    } catch (AdminClient.Failure e) {
      return e.has(ResponseCode.CONSUMER_NOT_ONLINE)
          ? Observed.of(0)
          : Observed.missing(
              "The members of group " + group + " could not be read: " + e.getMessage() + ".");
    }
  }
}
