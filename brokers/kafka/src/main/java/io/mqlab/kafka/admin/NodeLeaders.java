package io.mqlab.kafka.admin;

import io.mqlab.api.Address;
import io.mqlab.api.broker.Leaders;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.MetadataResponse;
import org.apache.kafka.common.requests.MetadataResponse.PartitionMetadata;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.utils.Utils;

/**
 * Asks each broker for its own view of the cluster. The admin client cannot: it picks the node, and
 * one that is cut off goes on answering with what it last knew.
 */
public final class NodeLeaders {
  // Every KRaft release speaks this version, and it has leader epochs.
  private static final short METADATA_VERSION = 9;
  private static final int TIMEOUT_MS = 500;

  private final Map<Integer, Address> brokers;

  private final List<Address> controllersApart;

  public NodeLeaders(Map<Integer, Address> brokers, List<Address> controllersApart) {
    this.controllersApart = controllersApart;
    this.brokers = brokers;
  }

  /** The name of the node that has this broker id. */
  public static String nodeName(int brokerId) {
    return "n" + brokerId;
  }

  public boolean allBrokersServing() {
    return allServing(askAll(List.of()));
  }

  public Optional<Leaders.View> look(List<String> topics) {
    List<String> withOffsets = new ArrayList<>(topics);
    withOffsets.add("__consumer_offsets");
    return viewOf(new TopicPartition(topics.get(0), 0), askAll(withOffsets));
  }

  /** Whole only if every topic of the cluster is. */
  Optional<Leaders.View> lookAtAll(Optional<String> topic) {
    Map<Integer, MetadataResponse> answers = askAll(MetadataRequest.Builder.allTopics());
    return answers.isEmpty()
        ? Optional.empty()
        : topic
            .flatMap(it -> viewOf(new TopicPartition(it, 0), answers))
            .or(() -> Optional.of(Leaders.View.leaderless(allInSync(answers))));
  }

  /**
   * The leader of the partition of one of Kafka's own topics that holds this group or transactional
   * id. With no name, that is known only if the topic has one partition.
   */
  Optional<String> coordinator(String topic, Optional<String> name) {
    Map<Integer, MetadataResponse> answers = askAll(List.of(topic));
    int partitions =
        answers.values().stream().mapToInt(it -> (int) partitions(it).count()).max().orElse(0);
    return Optional.of(partitions)
        .filter(count -> count == 1 || (count > 1 && name.isPresent()))
        .map(count -> new TopicPartition(topic, Utils.abs(name.orElse("").hashCode()) % count))
        .flatMap(partition -> viewOf(partition, answers))
        .map(Leaders.View::leader);
  }

  /** Those that any broker lists, without Kafka's own. */
  Set<String> topics() {
    return askAll(MetadataRequest.Builder.allTopics()).values().stream()
        .flatMap(answer -> answer.topicMetadata().stream())
        .filter(topic -> !topic.isInternal())
        .map(MetadataResponse.TopicMetadata::topic)
        .collect(Collectors.toSet());
  }

  private Optional<Leaders.View> viewOf(
      TopicPartition watched, Map<Integer, MetadataResponse> answers) {
    Map<Integer, PartitionMetadata> opinions = new TreeMap<>();
    answers.forEach(
        (id, answer) ->
            partitions(answer)
                .filter(partition -> partition.topicPartition.equals(watched))
                .forEach(partition -> opinions.put(id, partition)));
    // The in-sync set changes within an epoch, and the leader hears of that first.
    return opinions.entrySet().stream()
        .max(
            Comparator.<Map.Entry<Integer, PartitionMetadata>>comparingInt(
                    opinion -> opinion.getValue().leaderEpoch.orElse(-1))
                .thenComparing(NodeLeaders::claimsToLead))
        .map(newest -> view(newest.getValue(), opinions, answers));
  }

  private Leaders.View view(
      PartitionMetadata newest,
      Map<Integer, PartitionMetadata> opinions,
      Map<Integer, MetadataResponse> answers) {
    boolean whole =
        allInSync(answers)
            && opinions.size() == brokers.size()
            && opinions.values().stream().allMatch(it -> it.leaderEpoch.equals(newest.leaderEpoch));
    List<Integer> stale =
        opinions.entrySet().stream()
            .filter(NodeLeaders::claimsToLead)
            .map(Map.Entry::getKey)
            .filter(id -> !newest.leaderId.equals(Optional.of(id)))
            .toList();
    return new Leaders.View(
        newest.leaderId.map(NodeLeaders::nodeName).orElse(null),
        Set.copyOf(names(stale)),
        names(newest.replicaIds),
        Set.copyOf(names(newest.inSyncReplicaIds)),
        whole);
  }

  private boolean allInSync(Map<Integer, MetadataResponse> answers) {
    return allServing(answers)
        && controllersApart.stream()
            .allMatch(it -> ask(it, new ApiVersionsRequest.Builder().build((short) 0)).isPresent())
        && answers.values().stream()
            .flatMap(NodeLeaders::partitions)
            .allMatch(
                it -> it.leaderId.isPresent() && it.inSyncReplicaIds.containsAll(it.replicaIds));
  }

  private boolean allServing(Map<Integer, MetadataResponse> answers) {
    return answers.size() == brokers.size()
        && answers.values().stream().allMatch(answer -> answer.brokers().size() == brokers.size());
  }

  private static boolean claimsToLead(Map.Entry<Integer, PartitionMetadata> opinion) {
    return opinion.getValue().leaderId.equals(Optional.of(opinion.getKey()));
  }

  private static Stream<PartitionMetadata> partitions(MetadataResponse answer) {
    return answer.topicMetadata().stream().flatMap(topic -> topic.partitionMetadata().stream());
  }

  private static List<String> names(List<Integer> ids) {
    return ids.stream().map(NodeLeaders::nodeName).toList();
  }

  private Map<Integer, MetadataResponse> askAll(List<String> topics) {
    return askAll(new MetadataRequest.Builder(topics, false));
  }

  private Map<Integer, MetadataResponse> askAll(MetadataRequest.Builder request) {
    Map<Integer, MetadataResponse> answers = new TreeMap<>();
    AbstractRequest question = request.build(METADATA_VERSION);
    brokers.forEach(
        (id, address) ->
            ask(address, question).ifPresent(it -> answers.put(id, (MetadataResponse) it)));
    return answers;
  }

  static Optional<AbstractResponse> ask(Address address, AbstractRequest question) {
    RequestHeader header =
        new RequestHeader(question.apiKey(), question.version(), "mqlab-probe", 1);
    byte[] request = framed(question, header);
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(address.host(), address.port()), TIMEOUT_MS);
      socket.setSoTimeout(TIMEOUT_MS);
      socket.setTcpNoDelay(true);
      socket.getOutputStream().write(request);
      DataInputStream in = new DataInputStream(socket.getInputStream());
      byte[] response = new byte[in.readInt()];
      in.readFully(response);
      return Optional.of(AbstractResponse.parseResponse(ByteBuffer.wrap(response), header));
    } catch (IOException downOrPaused) {
      return Optional.empty();
    }
  }

  static byte[] framed(AbstractRequest request, RequestHeader header) {
    ByteBuffer body = request.serializeWithHeader(header);
    return ByteBuffer.allocate(4 + body.remaining()).putInt(body.remaining()).put(body).array();
  }
}
