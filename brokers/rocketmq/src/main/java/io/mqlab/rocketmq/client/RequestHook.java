package io.mqlab.rocketmq.client;

import java.time.Duration;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.rocketmq.remoting.RPCHook;
import org.apache.rocketmq.remoting.exception.RemotingSendRequestException;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.header.PullMessageRequestHeader;

/** Sees each of a client's requests before it leaves. */
public final class RequestHook implements RPCHook {
  private final Optional<RPCHook> signer;
  private final Duration hold;
  private volatile boolean dead;

  public RequestHook(Optional<RPCHook> signer, Duration hold) {
    this.signer = signer;
    this.hold = hold;
  }

  /** From now on nothing leaves, so shutting the client down only closes its sockets. */
  void silence() {
    dead = true;
  }

  @Override
  public void doBeforeRequest(String address, RemotingCommand request) {
    if (dead) {
      // The client carries on after this checked exception, and after no other.
      throw ExceptionUtils.asRuntimeException(new RemotingSendRequestException(address));
    }
    if (request.readCustomHeader() instanceof PullMessageRequestHeader pull) {
      pull.setSuspendTimeoutMillis(Math.min(pull.getSuspendTimeoutMillis(), hold.toMillis()));
    }
    signer.ifPresent(it -> it.doBeforeRequest(address, request));
  }

  @Override
  public void doAfterResponse(String address, RemotingCommand request, RemotingCommand response) {}
}
