import { Component, type ReactNode } from "react";

/** Keeps the frame when a page cannot be shown, as when an upgrade has replaced its script. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <div className="state" role="alert">
        <strong>This page cannot be shown</strong>
        <p>{this.state.error.message}</p>
        <button onClick={() => location.reload()}>Reload</button>
      </div>
    );
  }
}
