"""How to install each agent, point it at the mock and make it read a file."""

import json
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field

from .jail import HOME, PROJECT
from .mock import PROMPT, URL, ToolCall


@dataclass(frozen=True)
class Agent:
    name: str
    package: str
    program: str  # Glob below node_modules. Install scripts are never run.
    args: list[str]
    read: Callable[[str], ToolCall]  # The agent's way to read an absolute path.
    env: dict[str, str] = field(default_factory=dict)
    home: dict[str, str] = field(default_factory=dict)  # Files for the scratch HOME.


def codex_read(path: str) -> ToolCall:
    """Codex has no read tool: its model writes JavaScript that runs a shell command."""
    command = json.dumps({"cmd": f"cat {shlex.quote(path)}"})
    return ToolCall("exec", f"text((await tools.exec_command({command})).output)")


CODEX = Agent(
    name="codex",
    package="@openai/codex",
    program=".bin/codex",
    # Codex's own sandbox cannot nest inside the jail, and the mock only ever runs `cat`.
    args=["exec", "--skip-git-repo-check", "--sandbox", "danger-full-access", PROMPT],
    read=codex_read,
    env={"MOCK_KEY": "test"},
    home={
        ".codex/config.toml": f"""
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
projects."{PROJECT}".trust_level = "trusted"

[model_providers.mock]
name = "mock"
base_url = "{URL}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"""
    },
)

CLAUDE = Agent(
    name="claude",
    package="@anthropic-ai/claude-code",
    program="@anthropic-ai/claude-code-linux-*/claude",
    args=["-p", PROMPT, "--strict-mcp-config", "--allowedTools", "Read"],
    read=lambda path: ToolCall("Read", {"file_path": path}),
    env={
        "ANTHROPIC_BASE_URL": URL,
        "ANTHROPIC_API_KEY": "test",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_AUTOUPDATER": "1",
    },
    home={".claude.json": json.dumps({"projects": {PROJECT: {"hasTrustDialogAccepted": True}}})},
)

GEMINI = Agent(
    name="gemini",
    package="@google/gemini-cli",
    program=".bin/gemini",
    # A named model skips the routing request.
    args=["--model", "gemini-2.5-pro", "-p", PROMPT],
    read=lambda path: ToolCall("read_file", {"file_path": path}),
    env={"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": "test", "GEMINI_CLI_NO_RELAUNCH": "true"},
    home={
        ".gemini/trustedFolders.json": json.dumps({PROJECT: "TRUST_FOLDER"}),
        ".gemini/settings.json": json.dumps(
            {
                "security": {"auth": {"selectedType": "gemini-api-key"}},
                "privacy": {"usageStatisticsEnabled": False},
                "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            }
        ),
    },
)

OPENCODE_CONFIG = json.dumps(
    {
        "autoupdate": False,
        "share": "disabled",
        "snapshot": False,
        "enabled_providers": ["mock"],
        "provider": {
            "mock": {
                "npm": "@ai-sdk/openai-compatible",
                "options": {"baseURL": f"{URL}/v1", "apiKey": "test"},
                "models": {"mock": {}},
            }
        },
    }
)

OPENCODE = Agent(
    name="opencode",
    package="opencode-ai",
    program="opencode-linux-*/bin/opencode",
    args=["run", "--pure", "--title", "observe", "--model", "mock/mock", PROMPT],
    read=lambda path: ToolCall("read", {"filePath": path}),
    env={"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1"},
    home={".config/opencode/opencode.json": OPENCODE_CONFIG},
)

COPILOT = Agent(
    name="copilot",
    package="@github/copilot",
    program="@github/copilot-linux-*/copilot",
    args=["--no-auto-update", "--trust-folder", "--allow-all-paths", "-p", PROMPT],
    read=lambda path: ToolCall("view", {"path": path}),
    env={
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
        "COPILOT_PROVIDER_API_KEY": "test",
        "COPILOT_MODEL": "claude-sonnet-4.5",
    },
)

QWEN = Agent(
    name="qwen",
    package="@qwen-code/qwen-code",
    program=".bin/qwen",
    args=["--auth-type", "openai", PROMPT],
    read=lambda path: ToolCall("read_file", {"file_path": path}),
    env={
        "OPENAI_BASE_URL": f"{URL}/v1",
        "OPENAI_API_KEY": "test",
        "OPENAI_MODEL": "qwen3-coder-plus",
    },
    home={
        ".qwen/settings.json": json.dumps(
            {"privacy": {"usageStatisticsEnabled": False}, "general": {"enableAutoUpdate": False}}
        )
    },
)

CLINE_PROVIDER = {
    "settings": {
        "provider": "openai-compatible",
        "apiKey": "test",
        "model": "mock",
        "baseUrl": f"{URL}/v1",
    },
    "updatedAt": "2026-01-01T00:00:00.000Z",
    "tokenSource": "manual",
}

CLINE = Agent(
    name="cline",
    package="cline",
    program="@cline/cli-linux-*/bin/cline",
    # Without --act a prompt runs in "yolo" mode, which has fewer tools.
    args=["--provider", "openai-compatible", "--act", "--auto-approve", "true", PROMPT],
    read=lambda path: ToolCall("read_files", {"files": [{"path": path}]}),
    env={
        "CLINE_NO_AUTO_UPDATE": "1",
        "CLINE_TELEMETRY_DISABLED": "1",
        "CLINE_SESSION_BACKEND_MODE": "local",
    },
    home={
        ".cline/data/settings/providers.json": json.dumps(
            {"version": 1, "modes": {}, "providers": {"openai-compatible": CLINE_PROVIDER}}
        )
    },
)

CONTINUE = Agent(
    name="continue",
    package="@continuedev/cli",
    program=".bin/cn",
    args=["--config", f"{HOME}/.continue/config.yaml", "-p", PROMPT],
    read=lambda path: ToolCall("Read", {"filepath": path}),
    env={"CONTINUE_CLI_ENABLE_TELEMETRY": "0", "CONTINUE_METRICS_ENABLED": "0"},
    home={
        ".continue/config.yaml": f"""
name: mock
version: 1.0.0
schema: v1
models:
  - {{name: mock, provider: openai, model: mock, apiKey: test, apiBase: "{URL}/v1"}}
"""
    },
)

KILO = Agent(
    name="kilo",
    package="@kilocode/cli",
    program="@kilocode/cli-linux-*/bin/kilo",
    args=OPENCODE.args,
    read=OPENCODE.read,
    env={
        "KILO_DISABLE_AUTOUPDATE": "1",
        "KILO_DISABLE_MODELS_FETCH": "1",
        "KILO_DISABLE_SESSION_INGEST": "1",
        "KILO_NO_DAEMON": "1",
        "KILO_TELEMETRY_LEVEL": "off",
    },
    home={".config/kilo/kilo.json": OPENCODE_CONFIG},
)

ALL = (CODEX, CLAUDE, GEMINI, OPENCODE, COPILOT, QWEN, CLINE, CONTINUE, KILO)
AGENTS = {agent.name: agent for agent in ALL}
