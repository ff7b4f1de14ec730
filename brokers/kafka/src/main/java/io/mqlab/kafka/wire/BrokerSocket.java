package io.mqlab.kafka.wire;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.memory.MemoryPool;
import org.apache.kafka.common.network.ByteBufferSend;
import org.apache.kafka.common.network.ChannelBuilder;
import org.apache.kafka.common.network.ChannelMetadataRegistry;
import org.apache.kafka.common.network.CipherInformation;
import org.apache.kafka.common.network.ClientInformation;
import org.apache.kafka.common.network.KafkaChannel;
import org.apache.kafka.common.network.NetworkReceive;
import org.apache.kafka.common.network.NetworkSend;
import org.apache.kafka.common.network.PlaintextChannelBuilder;
import org.apache.kafka.common.network.Selectable;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * One socket to a broker, which never blocks. Kafka's own channel does TLS and SASL on it, and
 * authenticates again when the broker's session runs out.
 */
final class BrokerSocket implements AutoCloseable {
  private static final int LARGEST_RESPONSE_BYTES = 1 << 30;

  private final KafkaChannel channel;
  private final @Nullable ResponseReader plain;
  private @Nullable NetworkReceive latest;
  private boolean connected;

  private BrokerSocket(KafkaChannel channel, @Nullable ResponseReader plain) {
    this.channel = channel;
    this.plain = plain;
  }

  /** Begins to connect. Each attempt has the next of the host's addresses. */
  static BrokerSocket open(
      Node node,
      int attempt,
      WireSettings.Sockets settings,
      ChannelBuilder security,
      Selector selector,
      MemoryPool buffers,
      Object attachment)
      throws IOException {
    InetAddress[] addresses = InetAddress.getAllByName(node.host());
    SocketChannel socketChannel = SocketChannel.open();
    try {
      socketChannel.configureBlocking(false);
      Socket socket = socketChannel.socket();
      socket.setKeepAlive(true);
      socket.setTcpNoDelay(true);
      if (settings.sendBytes() != Selectable.USE_DEFAULT_BUFFER_SIZE) {
        socket.setSendBufferSize(settings.sendBytes());
      }
      if (settings.receiveBytes() != Selectable.USE_DEFAULT_BUFFER_SIZE) {
        socket.setReceiveBufferSize(settings.receiveBytes());
      }
      // TLS checks the certificate against the name that this address was found by.
      socketChannel.connect(
          new InetSocketAddress(addresses[attempt % addresses.length], node.port()));
      SelectionKey key = socketChannel.register(selector, SelectionKey.OP_CONNECT, attachment);
      return new BrokerSocket(
          security.buildChannel(
              node.idString(), key, LARGEST_RESPONSE_BYTES, buffers, new NoRegistry()),
          security instanceof PlaintextChannelBuilder
              ? new ResponseReader(socketChannel, buffers, LARGEST_RESPONSE_BYTES)
              : null);
    } catch (IOException | RuntimeException e) {
      socketChannel.close();
      throw e;
    }
  }

  /** Gets on with connecting and authenticating, if they are not over. */
  void prepare() throws IOException {
    connected = connected || channel.finishConnect();
    if (connected && !channel.ready()) {
      channel.prepare();
      if (channel.ready()) {
        // The authenticator turns this on and off for its own purposes.
        int writing = channel.hasSend() ? SelectionKey.OP_WRITE : 0;
        channel.selectionKey().interestOps(SelectionKey.OP_READ | writing);
      }
    }
  }

  boolean ready() {
    return connected && channel.ready();
  }

  /** Whether the last bytes given to {@link #send} have not all gone. */
  boolean sending() {
    return channel.hasSend();
  }

  void send(ByteBuffer[] pieces) {
    channel.setSend(new NetworkSend(channel.id(), new ByteBufferSend(pieces)));
  }

  /** Writes what the socket takes, and returns whether that completed a send. */
  boolean write() throws IOException {
    if (!sending() || !ready() || channel.maybeBeginClientReauthentication(System::nanoTime)) {
      return false;
    }
    channel.write();
    return channel.maybeCompleteSend() != null;
  }

  /** The next whole response, if it has come. It is valid until the next call. */
  @Nullable ByteBuffer read() throws IOException {
    releaseLatest();
    if (!ready()) {
      return null;
    }
    if (plain != null) {
      return plain.next();
    }
    Optional<NetworkReceive> earlier = channel.pollResponseReceivedDuringReauthentication();
    if (earlier.isPresent()) {
      latest = earlier.get();
      return latest.payload();
    }
    channel.read();
    latest = channel.maybeCompleteReceive();
    return latest == null ? null : latest.payload();
  }

  private void releaseLatest() {
    Utils.closeQuietly(latest, "response");
    latest = null;
  }

  /** Tells the broker that nothing more will come. */
  void endOutput() throws IOException {
    ((SocketChannel) channel.selectionKey().channel()).shutdownOutput();
  }

  /** Whether TLS has read ahead, so that the selector will not tell of what is waiting. */
  boolean hasReadAhead() {
    return connected && channel.hasBytesBuffered();
  }

  @Override
  public void close() {
    releaseLatest();
    if (plain != null) {
      plain.release();
    }
    Utils.closeQuietly(channel, "connection");
  }

  /** The channel reports its cipher here, for metrics that nobody keeps. */
  private static final class NoRegistry implements ChannelMetadataRegistry {
    @Override
    public void registerCipherInformation(CipherInformation information) {}

    @Override
    public @Nullable CipherInformation cipherInformation() {
      return null;
    }

    @Override
    public void registerClientInformation(ClientInformation information) {}

    @Override
    public @Nullable ClientInformation clientInformation() {
      return null;
    }

    @Override
    public void close() {}
  }
}
