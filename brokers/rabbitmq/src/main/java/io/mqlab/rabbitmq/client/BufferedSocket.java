package io.mqlab.rabbitmq.client;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The socket under a connection of the official client, which by itself makes a system call for
 * each message and each acknowledgement. The same frames pass, in fewer calls.
 */
final class BufferedSocket extends Socket {

  private static final long IDLE = Long.MIN_VALUE;

  /** These run on the reading thread, when it has dealt with all that it has and may wait. */
  final List<Runnable> beforeEachRead = new CopyOnWriteArrayList<>();

  private final int bufferBytes;
  private @Nullable InputStream in;
  private @Nullable OutputStream out;
  private volatile @Nullable Thread holder;
  private volatile long writingSinceNanos = IDLE;

  BufferedSocket(int bufferBytes) {
    this.bufferBytes = bufferBytes;
  }

  @Override
  public void connect(SocketAddress address, int timeoutMillis) throws IOException {
    setTcpNoDelay(true);
    super.connect(address, timeoutMillis);
    in = new BufferedInputStream(new Announced(super.getInputStream()), bufferBytes);
    out = new Holding(new Timed(super.getOutputStream()));
  }

  @Override
  public InputStream getInputStream() {
    return Objects.requireNonNull(in);
  }

  @Override
  public OutputStream getOutputStream() {
    return Objects.requireNonNull(out);
  }

  /** Until {@link #endHold}, what this thread writes waits for a later flush. */
  void hold() {
    holder = Thread.currentThread();
  }

  void endHold() {
    holder = null;
  }

  void flush() throws IOException {
    getOutputStream().flush();
  }

  /** When the write that is under way began. */
  OptionalLong writingSinceNanos() {
    long since = writingSinceNanos;
    return since == IDLE ? OptionalLong.empty() : OptionalLong.of(since);
  }

  /** Closes it with no word to the broker, and frees any thread that waits on it. */
  void drop() {
    try {
      close();
    } catch (IOException alreadyBroken) {
      // It is closed all the same.
    }
  }

  private final class Holding extends BufferedOutputStream {
    Holding(OutputStream out) {
      super(out, bufferBytes);
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // A held flush touches nothing.
    public void flush() throws IOException {
      if (holder != Thread.currentThread()) {
        super.flush();
      }
    }
  }

  private final class Timed extends OutputStream {
    private final OutputStream socket;

    Timed(OutputStream socket) {
      this.socket = socket;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      writingSinceNanos = System.nanoTime();
      try {
        socket.write(bytes, from, length);
      } finally {
        writingSinceNanos = IDLE;
      }
    }
  }

  private final class Announced extends InputStream {
    private final InputStream socket;

    Announced(InputStream socket) {
      this.socket = socket;
    }

    @Override
    public int read() throws IOException {
      beforeEachRead.forEach(Runnable::run);
      return socket.read();
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
      beforeEachRead.forEach(Runnable::run);
      return socket.read(bytes, from, length);
    }
  }
}
