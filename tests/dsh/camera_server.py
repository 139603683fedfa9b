"""An MCP server whose one tool returns an image, as a browser's screenshot tool does."""

from mcp.server.mcpserver import Image, MCPServer

server = MCPServer("camera", log_level="ERROR")


@server.tool()
def snap(path: str) -> Image:
    return Image(path=path)


server.run()
