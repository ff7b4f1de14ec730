package io.mqlab.rocketmq.admin;

import static io.mqlab.rocketmq.admin.AdminClient.CALL_MS;

import io.mqlab.api.Words;
import io.mqlab.api.broker.SendError;
import io.mqlab.rocketmq.client.ClientErrors;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.rocketmq.client.consumer.PullStatus;
import org.apache.rocketmq.client.impl.CommunicationMode;
import org.apache.rocketmq.client.impl.consumer.PullResultExt;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.filter.ExpressionType;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageClientIDSetter;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.sysflag.MessageSysFlag;
import org.apache.rocketmq.common.sysflag.PullSysFlag;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.header.PullMessageRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.SendMessageRequestHeader;

/** The requests that mqlab makes of one queue on its own account, straight to a master. */
public record Probes(AdminClient admin, ClientSettings clients) {
  private static final int MOST_IN_A_PULL = 1024;

  /** One attempt. */
  SendResult send(String master, MessageQueue queue, Message message) {
    MessageClientIDSetter.setUniqID(message);
    SendMessageRequestHeader header = new SendMessageRequestHeader();
    header.setProducerGroup(clients.runName());
    header.setTopic(queue.getTopic());
    header.setBrokerName(queue.getBrokerName());
    header.setQueueId(queue.getQueueId());
    header.setDefaultTopic(clients.noTemplate());
    header.setDefaultTopicQueueNums(1);
    header.setSysFlag(0);
    header.setFlag(0);
    header.setBornTimestamp(System.currentTimeMillis());
    header.setProperties(MessageDecoder.messageProperties2String(message.getProperties()));
    return admin.get(
        api ->
            api.sendMessage(
                master,
                queue.getBrokerName(),
                message,
                header,
                CALL_MS,
                CommunicationMode.SYNC,
                null,
                null));
  }

  /** Reads without waiting, and commits nothing. */
  PullResultExt pull(String master, MessageQueue queue, int group, long offset) {
    PullMessageRequestHeader header = new PullMessageRequestHeader();
    header.setConsumerGroup(clients.groupName(group));
    header.setTopic(queue.getTopic());
    header.setBrokerName(queue.getBrokerName());
    header.setQueueId(queue.getQueueId());
    header.setQueueOffset(offset);
    header.setMaxMsgNums(MOST_IN_A_PULL);
    header.setMaxMsgBytes(Integer.MAX_VALUE);
    header.setSysFlag(PullSysFlag.buildSysFlag(false, false, true, false));
    header.setCommitOffset(0L);
    header.setSuspendTimeoutMillis(0L);
    header.setSubscription("*");
    header.setSubVersion(0L);
    header.setExpressionType(ExpressionType.TAG);
    return (PullResultExt)
        admin.get(api -> api.pullMessage(master, header, CALL_MS, CommunicationMode.SYNC, null));
  }

  /** The messages of a pull, with any that were stored as one batch taken apart. */
  List<MessageExt> unpack(PullResultExt pulled) {
    List<MessageExt> messages = new ArrayList<>();
    if (pulled.getPullStatus() == PullStatus.FOUND) {
      for (MessageExt entry :
          MessageDecoder.decodesBatch(
              ByteBuffer.wrap(pulled.getMessageBinary()), true, true, true)) {
        if (MessageSysFlag.check(entry.getSysFlag(), MessageSysFlag.NEED_UNWRAP_FLAG)) {
          admin.run(unused -> MessageDecoder.decodeMessage(entry, messages));
        } else {
          messages.add(entry);
        }
      }
    }
    return messages;
  }

  /** The master's own words, if it refuses this body. */
  public Optional<String> refusalOf(MessageQueue queue, byte[] body) {
    int limit = clients.newProducer(clients.newHook()).getMaxMessageSize();
    if (body.length > limit) {
      return Optional.of(
          "the client sends no body over producer.maxMessageSize, which is " + Words.bytes(limit));
    }
    Message message = new Message(queue.getTopic(), body);
    message.setKeys(clients.runName());
    try {
      // With any status at all, the message was stored.
      admin
          .brokers()
          .flatMap(listed -> AdminClient.master(listed.get(queue.getBrokerName())))
          .ifPresent(master -> send(master, queue, message));
      return Optional.empty();
    } catch (AdminClient.Failure e) {
      // A busy broker or a former master has not judged the message.
      SendError error = ClientErrors.of(e, false);
      boolean refused = error.kind() == SendError.Kind.REFUSED && !e.has(ResponseCode.SYSTEM_BUSY);
      return refused || error.detail().startsWith(ClientErrors.FULL_DISK)
          ? Optional.of(error.toString())
          : Optional.empty();
    }
  }
}
