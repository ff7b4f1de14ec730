package io.mqlab.rabbitmq.wire;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.MalformedFrameException;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.SocketFrameHandler;
import io.mqlab.api.Clock;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a socket and the official client. That logs in, opens channels and sends
 * heartbeats, and never sees the frames that a {@link WireChannel} writes or takes.
 */
public final class WireFrames extends SocketFrameHandler {
  /** A frame's type, channel and size. One more byte ends it. */
  static final int HEAD_BYTES = 7;

  private static final int TLS_RECORD_BYTES = 16_384;
  private static final long GATHERING_NANOS = 1_000_000;

  private final Map<Integer, WireChannel> channels = new ConcurrentHashMap<>();
  private final OutputStream out;
  private final int gathered;
  private final Runnable beforeWaiting;
  private int takenOfRead;
  private boolean drained;
  private ByteBuffer in;
  private volatile int largestFrame = Integer.MAX_VALUE;

  /**
   * After a short read with fewer than {@code gathered} frames of its own, it lets more pile up
   * before the next.
   */
  public WireFrames(Socket socket, int bufferBytes, int gathered, Runnable beforeWaiting)
      throws IOException {
    super(socket);
    this.beforeWaiting = beforeWaiting;
    this.gathered = gathered;
    this.out = socket.getOutputStream();
    this.in = ByteBuffer.allocate(bufferBytes).limit(0);
  }

  public WireChannel takeOver(Channel channel) {
    int frameMax = channel.getConnection().getFrameMax();
    largestFrame = frameMax == 0 ? Integer.MAX_VALUE - 16 : frameMax;
    WireChannel own = new WireChannel(this, channel, largestFrame - HEAD_BYTES - 1);
    channels.put(channel.getChannelNumber(), own);
    return own;
  }

  /** Null if the socket's time-out passed in silence. */
  @Override
  public @Nullable Frame readFrame() throws IOException {
    if (channels.isEmpty()) {
      return super.readFrame();
    }
    boolean heard = false;
    try {
      for (; ; heard = true, takenOfRead++) {
        fill(HEAD_BYTES);
        int size = in.getInt(in.position() + 3);
        if (size < 0 || size > largestFrame) {
          throw new MalformedFrameException("a frame of " + size + " bytes was announced");
        }
        fill(HEAD_BYTES + size + 1);
        int type = in.get(in.position());
        int number = Short.toUnsignedInt(in.getShort(in.position() + 1));
        int from = in.position() + HEAD_BYTES;
        if (in.position(from + size).get() != (byte) AMQP.FRAME_END) {
          throw new MalformedFrameException("a frame lacks its end");
        }
        WireChannel channel = channels.get(number);
        if (channel == null || !channel.take(type, in, from, size)) {
          return new Frame(type, number, Arrays.copyOfRange(in.array(), from, from + size));
        }
      }
    } catch (SocketTimeoutException e) {
      // The client must not count a busy connection as a silent one.
      return heard ? new Frame(AMQP.FRAME_HEARTBEAT, 0, new byte[0]) : null;
    }
  }

  private void fill(int bytes) throws IOException {
    while (in.remaining() < bytes) {
      in = (bytes > in.capacity() ? ByteBuffer.allocate(bytes).put(in) : in.compact()).flip();
      if (drained && takenOfRead > 0 && takenOfRead < gathered) {
        beforeWaiting.run();
        Clock.SYSTEM.pause(GATHERING_NANOS);
      }
      takenOfRead = 0;
      int read = getInputStream().read(in.array(), in.limit(), in.capacity() - in.limit());
      if (read < 0) {
        throw new EOFException();
      }
      in.limit(in.limit() + read);
      // TLS gives at most a record at a time.
      drained = in.limit() < in.capacity() && read < TLS_RECORD_BYTES / 2;
    }
  }

  /** In one piece, so that no frame of a {@link WireChannel} comes in the middle of it. */
  @Override
  public void writeFrame(Frame frame) throws IOException {
    byte[] bytes = bytesOf(frame);
    synchronized (this) {
      out.write(bytes);
    }
  }

  /** A frame after a channel's closing would cost the whole connection. */
  synchronized void write(Channel channel, ByteBuffer frames) throws IOException {
    if (!channel.isOpen()) {
      throw new AlreadyClosedException(channel.getCloseReason());
    }
    out.write(frames.array(), frames.arrayOffset(), frames.position());
  }

  static byte[] bytesOf(Frame... frames) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (Frame frame : frames) {
      frame.writeTo(new DataOutputStream(bytes));
    }
    return bytes.toByteArray();
  }
}
