import { useState } from "react";

export function CopyButton({
  title,
  label,
  text,
}: {
  title: string;
  label?: string;
  text: string;
}) {
  const [copied, setCopied] = useState<string>();
  // A page without TLS has no clipboard, except on loopback.
  if (!isSecureContext) return null;
  const copy = () => void navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <button type="button" onClick={copy} onBlur={() => setCopied(undefined)}>
      {copied === text ? "Copied" : title}
      {label && <span className="unseen"> {label}</span>}
    </button>
  );
}

export function Code({ label, text }: { label: string; text: string }) {
  return (
    <div className="snippet">
      <pre>{text}</pre>
      <CopyButton title="Copy" label={label} text={text} />
    </div>
  );
}
