package io.mqlab.kafka.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;

/**
 * Fetch requests and responses, by Kafka's own classes, which leave the records where they are.
 * Version 12, from Kafka 2.7 on, names topics and tells a reader that the log was cut back.
 */
record FetchFormat(int minBytes, int maxBytes, int partitionBytes, int waitMs) {
  static final short VERSION = 12;

  static FetchFormat of(ConsumerConfig config) {
    return new FetchFormat(
        config.getInt("fetch.min.bytes"),
        config.getInt("fetch.max.bytes"),
        config.getInt("max.partition.fetch.bytes"),
        config.getInt("fetch.max.wait.ms"));
  }

  /**
   * With the leader's epoch in it, a broker that is behind refuses, and does not answer from a
   * stale log.
   */
  ByteBuffer[] write(
      int correlationId,
      String clientId,
      Collection<LogPosition> positions,
      ToIntFunction<TopicPartition> leaderEpoch) {
    FetchRequestData request =
        new FetchRequestData().setMinBytes(minBytes).setMaxBytes(maxBytes).setMaxWaitMs(waitMs);
    FetchRequestData.FetchTopic topic = null;
    for (LogPosition position : positions) {
      if (topic == null || !topic.topic().equals(position.partition.topic())) {
        topic = new FetchRequestData.FetchTopic().setTopic(position.partition.topic());
        request.topics().add(topic);
      }
      topic
          .partitions()
          .add(
              new FetchRequestData.FetchPartition()
                  .setPartition(position.partition.partition())
                  .setFetchOffset(position.offset)
                  .setLastFetchedEpoch(position.epoch())
                  .setCurrentLeaderEpoch(
                      Math.max(position.epoch(), leaderEpoch.applyAsInt(position.partition)))
                  .setPartitionMaxBytes(partitionBytes));
    }
    RequestHeader header = new RequestHeader(ApiKeys.FETCH, VERSION, clientId, correlationId);
    ByteBuffer body =
        RequestUtils.serialize(header.data(), header.headerVersion(), request, VERSION);
    return new ByteBuffer[] {ByteBuffer.allocate(Integer.BYTES).putInt(0, body.remaining()), body};
  }

  static FetchResponseData read(ByteBuffer response, int correlationId) throws IOException {
    ByteBufferAccessor in = new ByteBufferAccessor(response);
    FetchResponseData data;
    int answers;
    try {
      answers =
          new ResponseHeaderData(in, ApiKeys.FETCH.responseHeaderVersion(VERSION)).correlationId();
      data = new FetchResponseData(in, VERSION);
    } catch (RuntimeException e) {
      throw new IOException("the response is cut short or damaged", e);
    }
    if (answers != correlationId || response.hasRemaining()) {
      throw new IOException("the response does not match the request");
    }
    return data;
  }
}
